Feature: Odd but sound

  Background:
    Given the page "page.html" is open

  Scenario: What an action takes away, progress, and a notice that was expected
    Then I see "Timers are native"
    When I click "Dismiss"
    Then I do not see "Subscribe"
    When I click "Load"
    Then I do not see "Loading"
    When I click "Save"
    Then I see "Saved"
    And I do not see "Saved"

  Scenario: Waiting for a timer does not cost a later check what the timer takes away
    When I click "Send"
    Then "Send" is disabled
    And I do not see "error"
    And I see "Delivered"

  Scenario: Words that a menu covered show until the action removes them
    When I click "More"
    And I click "Remove"
    Then I do not see "Subscribe"

  Scenario: Clocks
    Given the page "page.html?clocks" is open
    Then I do not see "error"

  Scenario: An action ends a check
    Then nothing is highlighted
    When I click "Mark faintly"
    Then "forty trees" is highlighted

  Scenario: A fault need not strike where no request is to be sent
    Given the backend fails with status 500
    When I click "Page sends"
    Then I see "Sent"
    And the extension has sent no requests

  Scenario: A fault strikes a content script
    Given the backend fails with status 503
    When I click "Script sends"
    Then I see "Status 503"
    And the extension has sent 1 request to "/ping"

  Scenario: Code with no address is the page's, unless the extension injected it
    Given the page "page.html" is open
    When I click "Unnamed code sends"
    Then I see "Sent"
    And the extension has sent no requests
    When I click "Inject"
    Then the extension has sent 2 requests to "/ping"
