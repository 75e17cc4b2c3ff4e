Feature: The backend lets the extension down
  The reader is told what happened, and the page is left alone.

  Background:
    Given the page "article.html" is open

  Scenario: The backend fails
    Given the backend fails with status 500
    When I click the extension's toolbar button
    And I click "Check this page" in the popup
    Then I see "The checking service had a problem. Try again later." in the popup
    And nothing is highlighted
    And the extension has sent 1 request to "/analyze"
    And the extension remembers nothing as "articlesChecked"

  Scenario: The backend is offline, and then comes back
    Given the backend is offline
    When I click the extension's toolbar button
    And I click "Check this page" in the popup
    Then I see "The checking service cannot be reached." in the popup
    And the badge shows "!"
    When the backend recovers
    And I click "Check this page" in the popup
    Then the badge shows "3"

  Scenario: The backend is slow
    Given the backend stalls
    When I click the extension's toolbar button
    And I click "Check this page" in the popup
    Then I see "Checking…" in the popup
    And "Check this page" is disabled in the popup
    When the backend recovers
    Then I see "3 weak arguments found." in the popup
