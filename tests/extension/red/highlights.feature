Feature: Highlights that are wrong

  Scenario: No rule styles the highlight
    Fails with: but it cannot be seen
    Given the page "https://news.example.test/story" is open
    When I call the extension's test hook "probe.paintUnstyled"
    Then "The sky is green today." is highlighted

  Scenario: The highlight is on hidden text
    Fails with: but it cannot be seen
    Given the page "https://news.example.test/story" is open
    When I call the extension's test hook "probe.paintHidden"
    Then 1 passage is highlighted

  Scenario: The wrong severity
    Fails with: highlighted as critical
    Fails with: as probe-minor
    Given the page "https://news.example.test/story" is open
    When I call the extension's test hook "handleTestTrigger"
    Then "The sky is green today." is highlighted as critical

  Scenario: Part of the text is highlighted
    Fails with: in whole or part
    Fails with: "The sky"
    Given the page "https://news.example.test/story" is open
    When I call the extension's test hook "probe.paintPart"
    Then "sky is green" is not highlighted

  Scenario: The highlight falls short
    Fails with: no highlight covers exactly "The sky is green today."
    Given the page "https://news.example.test/story" is open
    When I call the extension's test hook "probe.paintPart"
    Then exactly these passages are highlighted
      | text                    |
      | The sky is green today. |

  Scenario: A highlight comes after a slow answer
    Fails with: 1 is. Highlighted
    Given the page "https://news.example.test/story" is open
    When I call the extension's test hook "probe.paintAfterSlowAnswer"
    Then nothing is highlighted

  Scenario: A highlight comes after a streamed answer
    Fails with: 1 is. Highlighted
    Given the page "https://news.example.test/story" is open
    When I call the extension's test hook "probe.paintAfterStream"
    Then nothing is highlighted

  Scenario: The answer never comes
    Fails with: too early to judge
    Given the page "https://news.example.test/story" is open
    When I call the extension's test hook "probe.waitForEver"
    Then nothing is highlighted

  Scenario: A blank page
    Fails with: nothing was checked
    Given the page "blank.html" is open
    Then nothing is highlighted

  Scenario: A content script adds a banner as the page loads
    Fails with: it has gained: <p> "Buy now"
    Given the page "https://news.example.test/story?banner" is open
    Then the page is otherwise unchanged

  Scenario: Text is recoloured
    Fails with: rgb(255, 0, 0)
    Given the page "https://news.example.test/story" is open
    When I call the extension's test hook "probe.recolour"
    Then the page is otherwise unchanged
