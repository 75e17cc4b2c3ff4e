Feature: What a glance would miss

  Background:
    Given the page "page.html" is open

  Scenario: A banner comes back for a moment
    Fails with: Subscribe now
    When I click "Snooze"
    Then I do not see "Subscribe"

  Scenario: An error has gone before the check starts
    Fails with: there was a moment when it is there
    When I click "Flash"
    Then I see "forty trees" 1 time
    And I do not see "error"

  Scenario: An error shows just before the page reloads
    Fails with: Upload error
    When I click "Leave"
    Then I see "forty trees" 1 time
    And I do not see "error"

  Scenario: One timer starts another that brings an error
    Fails with: Upload error
    When I click "Upload"
    Then I do not see "error"

  Scenario: A timer in the worker brings an error
    Fails with: Worker error
    When I click "Ask the worker"
    Then I do not see "error"

  Scenario: A timer that a content script sets as it starts
    Fails with: 1 is. Highlighted
    Given the page "page.html?late" is open
    Then nothing is highlighted

  Scenario: A longer watch
    Fails with: Session expired
    When I click "Idle"
    Then I do not see "expired" for 12 seconds

  Scenario: A highlight comes and goes
    Fails with: it is, in whole or part
    When I click "Mark briefly"
    Then "forty trees" is not highlighted

  Scenario: A mark in the colour of the page
    Fails with: but it cannot be seen
    When I click "Mark in white"
    Then "forty trees" is highlighted

  Scenario: A secret in a header
    Fails with: it is in: GET https://api.example.test/ping
    When I click "Sign in"
    Then the extension has not sent "hunter2"
