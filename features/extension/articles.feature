Feature: Weak arguments are highlighted
  A reader clicks the toolbar button and asks for a check. The weak sentences light up, and nothing else changes.

  Scenario: An opinion piece with three weak arguments
    Given the page "article.html" is open
    When I click the extension's toolbar button
    And I click "Check this page" in the popup
    Then I see "3 weak arguments found." in the popup
    And "Only a fool would want to wait any longer." is highlighted as critical
    And "The plan would add forty trees" is not highlighted
    And 3 passages are highlighted
    And the badge shows "3"
    And the page is otherwise unchanged
    And I see 3 list items in the popup

  Scenario: Each argument has its severity
    Given the page "article.html" is open
    When I press the extension's shortcut "Alt+Shift+K"
    Then exactly these passages are highlighted:
      | text                                           | as          |
      | Everyone knows that cars are bad for business. | significant |
      | Experts say that footfall would double.        | minor       |
      | Only a fool would want to wait any longer.     | critical    |

  Scenario: A sound news report
    Given the page "report.html" is open
    When I click the extension's toolbar button
    And I click "Check this page" in the popup
    Then I see "No weak arguments found." in the popup
    And nothing is highlighted

  Scenario: A blog post whose argument runs across a link, beside an advertisement
    Given the page "blog.html" is open
    When I click the extension's toolbar button
    And I click "Check this page" in the popup
    Then "Either we give them up entirely or we lose the habit of reading for good." is highlighted
    And "our mattresses are the best" is not highlighted
    And the extension has sent "I put my phone in a drawer"
    And the extension has not sent "mattresses"

  Scenario: A page that is no article
    Given the page "sign-in.html" is open
    When I click the extension's toolbar button
    And I click "Check this page" in the popup
    Then I see "This page does not look like an article." in the popup
    And the extension has sent no requests

  Scenario: Clearing the highlights
    Given the page "article.html" is open
    When I click the extension's toolbar button
    And I click "Check this page" in the popup
    And I click "Clear" in the popup
    Then nothing is highlighted
    And the badge is empty
