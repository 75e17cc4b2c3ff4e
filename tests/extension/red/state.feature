Feature: State and requests that are wrong

  Scenario: The wrong badge
    Fails with: it shows "7"
    When I call the extension's test hook "probe.badge"
    Then the badge shows "3"

  Scenario: A badge left behind
    Fails with: it shows "7"
    When I call the extension's test hook "probe.badge"
    Then the badge is empty

  Scenario: A number for a yes
    Fails with: it is 1
    When I call the extension's test hook "probe.store"
    Then the extension remembers true as "done" in sync storage

  Scenario: A value left behind
    Fails with: sync storage has 1
    When I call the extension's test hook "probe.store"
    Then the extension remembers nothing as "done"

  Scenario: No tab opens
    Fails with: the other tabs are: none
    Given the page "plain.html" is open
    Then another tab is open at "plain.html"

  Scenario: The test hook ships
    Fails with: it is in: worker.js
    Then the production build has no trace of "handleTestTrigger"

  Scenario: A second request follows the first
    Fails with: it sent 2
    When I call the extension's test hook "probe.sendTwice"
    Then the extension has sent 1 request to "/slow"

  Scenario: A content script phones home
    Fails with: POST https://news.example.test/beacon
    Given the page "https://news.example.test/story?phone-home" is open
    Then the extension has sent no requests

  Scenario: An injected function phones home
    Fails with: GET https://news.example.test/injected
    Given the page "https://news.example.test/story" is open
    When I call the extension's test hook "probe.sendFromThePage"
    Then the extension has sent no requests

  Scenario: The text is not sent
    Fails with: none has it
    When I call the extension's test hook "probe.send"
    Then the extension has sent "shopping list"

  Scenario: A secret is sent
    Fails with: it is in: POST https://api.example.test/save (200)
    When I call the extension's test hook "probe.send"
    Then the extension has not sent "secret"

  Scenario: The test hook throws
    Fails with: hookFault
    Then the badge is empty
    When I call the extension's test hook "probe.throwNow"

  Scenario: There is no such test hook
    Fails with: no global function "missing"
    Then the badge is empty
    When I call the extension's test hook "missing"

  Scenario: The shortcut is not assigned
    Fails with: which has Ctrl+Shift+Y
    Then the badge is empty
    When I press the extension's shortcut "Alt+J"

  Scenario: No popup is open
    Fails with: The popup is not open. Open now: the "Plain" window
    Given the page "plain.html" is open
    Then I see "I am a popup" in the popup
