Feature: What the extension remembers

  Scenario: Findings outlive the worker
    Given the page "article.html" is open
    When I click the extension's toolbar button
    And I click "Check this page" in the popup
    Then the badge shows "3"
    And the extension remembers 1 as "articlesChecked"
    When I close the popup
    And the browser stops the extension's worker
    And I click the extension's toolbar button
    Then I see "3 weak arguments found." in the popup
    When I click "Check this page" in the popup
    Then the extension remembers 2 as "articlesChecked"

  Scenario: Findings do not outlive the page
    Given the page "article.html" is open
    When I press the extension's shortcut "Alt+Shift+K"
    Then the badge shows "3"
    When I reload the page
    And I click the extension's toolbar button
    Then "Clear" is disabled in the popup
    And nothing is highlighted

  Scenario: Choosing what to highlight
    Given the extension is installed
    When I open the extension's options page
    Then another tab is open at "options.html"
    When I choose "Critical only" from "Highlight" in the options page
    Then I see "Saved." in the options page
    And the extension remembers "critical" as "lowestSeverity"

  Scenario: An earlier choice is honoured
    Given the extension has stored "critical" as "lowestSeverity"
    And the page "article.html" is open
    When I click the extension's toolbar button
    And I click "Check this page" in the popup
    Then I see "1 weak argument found." in the popup
    And nothing is highlighted as minor

  Scenario: No test code ships
    Then the production build has no trace of "handleTestTrigger"
