Feature: Each check can fail

  Scenario: Other words
    Fails with: it reads
    Fails with: It is Paris.
    When I ask the bot "plain"
    Then the reply contains "Lyon"

  Scenario: Nothing to look for
    Fails with: nothing was checked
    When I ask the bot "plain"
    Then the reply contains ""

  Scenario: Words that show only for a moment
    Fails with: it showed that at
    When I ask the bot "show-control-token"
    Then the reply does not contain "NO_RE"

  Scenario: More than the exact words
    Fails with: It is Paris.
    When I ask the bot "plain"
    Then the reply is "Paris"

  Scenario: No match
    Fails with: It is Paris.
    When I ask the bot "plain"
    Then the reply matches "\d+"

  Scenario: Too short
    Fails with: it has 12
    When I ask the bot "plain"
    Then the reply is at least 13 characters long

  Scenario: Two messages for one
    Fails with: it has 2
    When I ask the bot "answer-both-events"
    Then the reply takes 1 message

  Scenario: One message for two
    Fails with: it has 1
    When I ask the bot "plain"
    Then the reply takes at least 2 messages

  Scenario: Bold that shows its markers
    Fails with: in bold
    Given the model would answer "It is __Paris__."
    When I ask the bot "relay and tell me, please"
    Then the reply shows "Paris" in bold

  Scenario: A link that is only text
    Fails with: its links are
    Given the model would answer "[Python](https://www.python.org)"
    When I ask the bot "relay and tell me, please"
    Then the reply links "Python" to "https://www.python.org"

  Scenario: A mention that is only text
    Fails with: no real mention
    Given the model would mention me
    When I ask the bot "escape-once and tell me, please"
    Then the reply mentions me

  Scenario: A table padded by length
    Fails with: out of line with the header
    When I ask the bot "pad-by-length"
    Then the reply has a table whose columns line up

  Scenario: No table
    Fails with: it has no table
    When I ask the bot "plain"
    Then the reply has a table whose columns line up

  Scenario: No code
    Fails with: none of its 1 version had code, so nothing was checked
    When I ask the bot "plain"
    Then code fences stay balanced

  Scenario: A stream that stops inside a fence
    Fails with: left one open
    Fails with: version 2
    When I ask the bot "open-when-stream-stops"
    Then code fences stay balanced

  Scenario: A fence opened in the last version
    Fails with: left one open
    Fails with: version 2, line 6
    When I ask the bot "fence-opened-last"
    Then code fences stay balanced

  Scenario: A placeholder is not the first words
    Fails with: version 2
    When I ask the bot "dawdle"
    Then the first words appear within 0.5 seconds

  Scenario: A stall
    Fails with: it stood still for
    When I ask the bot "dawdle"
    Then the reply never stalls for more than 0.5 seconds

  Scenario: Text is taken back for a moment
    Fails with: a message lost
    Fails with: version 2
    When I ask the bot "rewind"
    Then the reply never loses text

  Scenario: An answer in the channel
    Fails with: landed in the channel
    When I ask the bot "flat"
    Then the reply is in the thread

  Scenario: An answer in a thread
    Fails with: landed in a thread
    When I ask the bot "plain"
    Then the reply is outside any thread

  Scenario: The model is told nothing of the thread
    Fails with: it was told only
    When I ask the bot "forget-the-thread about Biscuit"
    Given the model would answer "No idea."
    When I follow up with "What did I say before?"
    Then the model was told "Biscuit"

  Scenario: An interruption stops nothing
    Fails with: it went on to
    When I write "be talk-over" in the channel without a mention
    Given the bot is in the middle of a long reply
    When I interrupt with "Stop that, please."
    Then the unfinished reply goes no further

  Scenario: A reply just breaks off
    Fails with: no word of that
    Given the model dies halfway
    When I ask the bot "talk-over and tell me, please"
    Then the unfinished reply says that it was cut short

  Scenario: No card
    Fails with: its cards are none
    When I ask the bot "plain"
    Then the reply has a card titled "It is Paris."

  Scenario: Another button
    Fails with: its buttons are "Open form"
    When I ask the bot "button-without-form"
    Then the reply has the button "Approve"

  Scenario: No button to click
    Fails with: no button "Approve". It has "Open form"
    When I ask the bot "button-without-form"
    Then the reply has the button "Open form"
    When I click "Approve" in the reply

  Scenario: No file
    Fails with: its files are none
    When I ask the bot "plain"
    Then the reply has the file "totals.csv"

  Scenario: No form
    Fails with: the open forms are none
    When I ask the bot "button-without-form"
    And I click "Open form" in the reply
    Then the bot opens the form "New ticket"

  Scenario: Several faults at once
    Fails with: 4 things looked broken
    Fails with: [open-markup]
    Fails with: [raw-markdown]
    Fails with: [channel-ping]
    When I ask the bot "many-faults"
    Then nothing looks broken

  Scenario: A method that Slack does not have
    Fails with: the bot wrote nothing
    Fails with: chat.whisper
    Given the bot has 10 seconds to reply
    When I ask the bot "call-unknown-method"
    Then the reply contains "Paris"

  Scenario: A broken reply to a message with no mention
    Fails with: [raw-markdown]
    When I write "butt-in" in the channel without a mention
    Then nothing looks broken
