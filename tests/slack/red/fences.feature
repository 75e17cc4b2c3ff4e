Feature: A fence that is left open is found, however it hides

  Scenario: For 20 ms
    Fails with: 1 of 3 versions left one open
    Fails with: s (version 2, line 2)
    When I write "be open-briefly" in the channel without a mention
    Given a long streaming reply
    Then code fences stay balanced

  Scenario: In a second message
    Fails with: s (version 2, message 2, line 3)
    When I write "be open-in-second-message" in the channel without a mention
    Given a long streaming reply
    Then code fences stay balanced

  Scenario: Only in blocks
    Fails with: s (version 1, line 2 of blocks[1].text)
    When I write "be open-in-blocks" in the channel without a mention
    Given a long streaming reply
    Then code fences stay balanced

  Scenario: After a pause of 4 s
    Fails with: s (version 2, line 6)
    When I write "be open-after-pause" in the channel without a mention
    Given a long streaming reply
    Then code fences stay balanced
