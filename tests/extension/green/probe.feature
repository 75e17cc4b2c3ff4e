Feature: The probe extension

  Scenario: One file serves as the real popup, the side panel and the options page
    Given the page "plain.html" is open
    When I open the extension's options page
    And I open the extension's side panel
    And I click the extension's toolbar button
    Then I see "I am a popup" in the popup
    And I see "I am a panel" in the side panel
    And I see "I am a tab" in the options page
    And I see "I am a tab" in the "Probe" window

  Scenario: A shortcut opens the popup and grants the tab
    Given the page "plain.html" is open
    When I press the extension's shortcut "Ctrl+Shift+Y"
    And I click "Read the title" in the popup
    Then I see "Title: Plain" in the popup

  Scenario: A stopped worker has lost its globals, and works again
    Given the page "plain.html" is open
    When I click the extension's toolbar button
    And I click "Count" in the popup
    And I click "Count" in the popup
    Then I see "Count: 2" in the popup
    When the browser stops the extension's worker
    And I click "Count" in the popup
    Then I see "Count: 1" in the popup
    When the browser stops the extension's worker
    And I call the extension's test hook "probe.badge"
    Then the badge shows "7"

  Scenario: A test hook gets the tab, on a saved copy of a site
    Given the page "https://news.example.test/story" is open
    When I call the extension's test hook "handleTestTrigger"
    Then "The sky is green today." is highlighted as minor
    And "The sky is wide." is not highlighted
    And the page is otherwise unchanged

  Scenario: Marks across emphasis, in a shadow root and in a frame
    Given the page "https://news.example.test/story" is open
    When I call the extension's test hook "probe.mark"
    Then exactly these passages are highlighted
      | text          | as     |
      | Fish can fly. | mixed  |
      | In the shade. | shaded |
      | In a frame.   |        |
    And 3 passages are highlighted as "probe note"
    And the page is otherwise unchanged

  Scenario: Storage is read and seeded while the worker sleeps
    When I call the extension's test hook "probe.store"
    And the browser stops the extension's worker
    And the extension has stored {"on": true} as "flags" in session storage
    Then the extension remembers ["a", {"b": 2.5}] as "list" in sync storage
    And the extension remembers {"on": true} as "flags" in session storage

  Scenario: A backend with a secure address is stood in for, fails and recovers
    Given the backend fails with status 503
    When I call the extension's test hook "probe.status"
    Then the badge shows "503"
    When the backend recovers
    And I call the extension's test hook "probe.status"
    Then the badge shows "200"
    When I call the extension's test hook "probe.send"
    Then the extension has sent 'a "secret" plan'
    And the extension has sent 2 requests to "https://api.example.test/ping"

  Scenario: A page that a service serves is not the extension's request
    Given the backend is offline
    And the page "https://api.example.test/ping" is open
    Then I see "pong"
    And the extension has sent no requests

  Scenario: A page's own error, and one that the settings ignore, are not the extension's fault
    Given the page "clumsy.html" is open
    When I call the extension's test hook "probe.throwLater"
    Then the extension has sent no requests

  Scenario: An alert does not block a check
    Given the page "plain.html" is open
    When I open the extension's options page
    And I click "Alert" in the options page
    Then the badge is empty
