Feature: What only a scenario's end can show

  Background:
    Given the page "page.html" is open

  Scenario: A check stays in force
    When I click "Idle"
    Then I do not see "expired"
    And I do not see "error" for 9 seconds

  Scenario: A fault that only the page's request could have met
    Given the backend is offline
    When I click "Page sends"
    Then I see "Sent"

  Scenario: A confirmation that is never asked for
    Given I will cancel the next confirmation
    When I click "Dismiss"
    Then I see "forty trees"
