Feature: Faults that users of Slack bots have reported

  Scenario: S1 A code block is cut at the size limit
    Fails with: left one open
    Fails with: line 1
    Given the model would write a code block of 120 lines
    When I ask the bot "cut-at-the-limit and tell me, please"
    Then code fences stay balanced

  Scenario: S1 Code loses its indentation
    Fails with: line 2 of a block
    Given the model would write a code block of 6 lines
    When I ask the bot "strip-indentation and tell me, please"
    Then the code arrives unchanged

  Scenario: S1 A short code block is split
    Fails with: is not whole; code is in 2 messages
    Given the model would write a code block of 10 lines
    When I ask the bot "split-code-neatly and tell me, please"
    Then each code block lands whole in one message

  Scenario: S2 Markdown is sent as mrkdwn
    Fails with: [raw-markdown]
    Fails with: formatting markers as raw text
    Fails with: heading as raw text
    Fails with: link as raw text
    Given the model would answer:
      """
      # France
      It is **Paris**.
      See [the map](https://example.com).
      """
    When I ask the bot "relay and tell me, please"
    Then nothing looks broken

  Scenario: S3 Only the last version is formatted
    Fails with: 1 of 2 versions showed formatting markers
    Fails with: version 1, line 1
    When I ask the bot "format-at-the-end"
    Then nothing looks broken

  Scenario: S4 A table arrives as rows of pipes
    Fails with: rows of pipes
    Given the model would answer:
      """
      | City | Country |
      |---|---|
      | Paris | France |
      """
    When I ask the bot "relay and tell me, please"
    Then nothing looks broken

  Scenario: S5 The language tag shows
    Fails with: [language-tag]
    Given the model would write a code block of 3 lines
    When I ask the bot "escape-once and tell me, please"
    Then nothing looks broken

  Scenario: S6 A mention is wrapped twice
    Fails with: wrapped twice
    When I ask the bot "wrap-twice"
    Then nothing looks broken

  Scenario: S6 Text is escaped twice
    Fails with: [double-escaping]
    Fails with: escaped twice
    Given the model would answer "a < b && c"
    When I ask the bot "escape-twice and tell me, please"
    Then nothing looks broken

  Scenario: S7 An edit past the limit freezes the reply
    Fails with: it lacks the answer from word
    Fails with: msg_too_long
    Given the model would write 4,500 characters of prose
    When I ask the bot "edit-past-the-limit and tell me, please"
    Then the whole answer arrives, once

  Scenario: S7 The refused edit is never made good
    Fails with: [refused-calls]
    Fails with: msg_too_long
    Given the model would write 4,500 characters of prose
    When I ask the bot "edit-past-the-limit and tell me, please"
    Then nothing looks broken

  Scenario: S8 A stream hits its cap, and copies are posted
    Fails with: [duplicates]
    Fails with: [refused-calls]
    Given the model would write 15,000 characters of prose
    When I ask the bot "post-copies-at-the-cap and tell me, please"
    Then nothing looks broken

  Scenario: S9 Too many blocks lose the answer
    Fails with: [refused-calls]
    Fails with: invalid_blocks
    When I ask the bot "too-many-blocks"
    Then nothing looks broken

  Scenario: S10 Both events of one mention are answered
    Fails with: [duplicates]
    Fails with: message 1 was posted again
    When I ask the bot "answer-both-events"
    Then nothing looks broken

  Scenario: S11 A late acknowledgement brings a second answer
    Fails with: [duplicates]
    When I ask the bot "ack-late"
    Then nothing looks broken

  Scenario: S11 The acknowledgement is late
    Fails with: no acknowledgement came in time
    When I ask the bot "ack-late"
    Then the bot acknowledges my question in time

  Scenario: S11 A repeated event is answered again
    Fails with: more often than the model did
    Given Slack delivers my question twice
    And the model would answer "It is Paris."
    When I ask the bot "relay and tell me, please"
    Then the whole answer arrives, once

  Scenario: S12 The draft and the final answer are both posted
    Fails with: [duplicates]
    When I ask the bot "draft-and-final"
    Then nothing looks broken

  Scenario: S13 A change that changes nothing is answered
    Fails with: I heard a change.
    When I ask the bot "answer-anything"
    And Slack adds a preview to my question
    Then the bot stays silent

  Scenario: S13 Another bot is answered
    Fails with: I heard a bot.
    When I ask the bot "answer-anything"
    And another bot writes "Hello" in the thread
    Then the bot stays silent

  Scenario: S13 An edit is answered
    Fails with: it wrote at
    When I ask the bot "answer-anything"
    And I edit my question to "Something else"
    Then the bot stays silent

  Scenario: S13 The bot answers itself for ever
    Fails with: Is it in a loop?
    When I ask the bot "answer-itself"
    Then nothing looks broken

  Scenario: S14 An answer to a thread lands in the channel
    Fails with: reply 2: [wrong-thread]
    Fails with: landed in the channel
    When I ask the bot "leave-the-thread"
    And I follow up with "And then?"
    Then nothing looks broken

  Scenario: S15 Answers land in each other's threads
    Fails with: somebody else's answer
    When I write "be swap-threads" in the channel without a mention
    And 2 people ask the bot a question at the same time
    Then each of them is answered in their own thread

  Scenario: S16 A late write restores the status
    Fails with: [status]
    Fails with: "is thinking…" still shows
    Given the bot has 10 seconds to reply
    When I ask the bot "restore-the-status"
    Then nothing looks broken

  Scenario: S16 A placeholder is left above the answer
    Fails with: [placeholder]
    When I ask the bot "leave-the-placeholder"
    Then nothing looks broken

  Scenario: S16 A cursor is left
    Fails with: [placeholder]
    Given the bot has 10 seconds to reply
    When I ask the bot "leave-the-cursor"
    Then nothing looks broken

  Scenario: S16 A placeholder is all that comes
    Fails with: not finished after 10 s
    Fails with: no answer, only "Thinking..."
    Given the bot has 10 seconds to reply
    When I ask the bot "only-a-placeholder"
    Then the reply does not contain "error"

  Scenario: S17 The rest is lost when a stream expires
    Fails with: it lacks the answer
    Fails with: message_not_in_streaming_state
    Given Slack closes the bot's message in mid-reply
    And the model would write 600 characters of prose
    When I ask the bot "stream-in-two and tell me, please"
    Then the whole answer arrives, once

  Scenario: S18 A stream is never stopped
    Fails with: [open-stream]
    Fails with: never stopped
    Given the bot has 10 seconds to reply
    When I ask the bot "never-stop-the-stream"
    Then nothing looks broken

  Scenario: S19 Nothing is posted
    Fails with: the bot wrote nothing
    Fails with: missing_recipient_team_id
    Given the bot has 10 seconds to reply
    When I ask the bot "forget-the-recipient"
    Then nothing looks broken

  Scenario: S20 A later turn overwrites the answer
    Fails with: a finished answer was overwritten
    When I ask the bot "overwrite"
    And I follow up with "And Germany?"
    Then the earlier reply is unchanged

  Scenario: S20 An answer is deleted
    Fails with: [lost-text]
    Fails with: was deleted
    When I ask the bot "delete-the-answer"
    Then nothing looks broken

  Scenario: S21 A stale update overwrites the final one
    Fails with: [lost-text]
    Fails with: a message lost
    Given Slack takes 3 seconds over one of the bot's updates
    When I ask the bot "race-updates"
    Then nothing looks broken

  Scenario: S22 Rate-limited edits are taken as delivered
    Fails with: it lacks the answer
    Fails with: ratelimited
    Given Slack rate-limits the bot for 3 seconds in mid-reply
    And the model would write 600 characters of prose
    When I ask the bot "ignore-refusals and tell me, please"
    Then the whole answer arrives, once

  Scenario: S22 Text appears in one jump
    Fails with: it grew by
    When I ask the bot "jump"
    Then the reply never jumps by more than 100 characters

  Scenario: S23 Reasoning is shown
    Fails with: [leaked-reasoning]
    Fails with: version 1
    Given the model would first think "They seem unsure of their geography."
    And the model would answer "It is Paris."
    When I ask the bot "show-reasoning and tell me, please"
    Then nothing looks broken

  Scenario: S23 The start of a control token shows
    Fails with: [leaked-reasoning]
    Fails with: NO_RE
    When I ask the bot "show-control-token"
    Then nothing looks broken

  Scenario: S24 The whole channel is pinged
    Fails with: [channel-ping]
    Fails with: pinged @channel
    When I ask the bot "ping-briefly"
    Then nothing looks broken

  Scenario: S25 An emoji is cut in half
    Fails with: [split-characters]
    When I ask the bot "halve-an-emoji"
    Then nothing looks broken

  Scenario: S25 Bold in Japanese shows its asterisks
    Fails with: touch CJK letters
    Given the model would answer "首都は*東京*です。"
    When I ask the bot "relay and tell me, please"
    Then nothing looks broken
