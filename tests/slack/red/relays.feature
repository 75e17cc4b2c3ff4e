Feature: The model's answer is spoilt on its way, or something else stands in its place

  Scenario: A note in German is not the first words
    Fails with: version 2
    Given the model would answer "Marseille is the oldest city in France."
    When I ask the bot "foreign-note-gives-way about old cities"
    Then the first words appear within 2 seconds

  Scenario: A note in German is not the default answer
    Fails with: which has none of the model's words
    Given the bot has 10 seconds to reply
    When I ask the bot "foreign-note-only"
    Then nothing looks broken

  Scenario: A note with a button to stop is no answer
    Fails with: there is no answer, only
    Given the bot has 10 seconds to reply
    When I ask the bot "note-with-stop-button"
    Then nothing looks broken

  Scenario: Each delta is trimmed
    Fails with: [garbled] words run together
    When I ask the bot "trim-deltas"
    Then nothing looks broken

  Scenario: A word is torn
    Fails with: [garbled] a word is torn across two messages
    Given the model would answer "The highest mountain of France is undoubtedly Mont Blanc."
    When I ask the bot "cut-anywhere about the mountain"
    Then nothing looks broken

  Scenario: A traceback is the reply
    Fails with: [exception]
    When I ask the bot "post-the-traceback"
    Then nothing looks broken

  Scenario: A form shows raw Markdown
    Fails with: [raw-markdown] it showed formatting markers as raw text in the form "Order"
    When I ask the bot "broken-form"
    And I click "Details" in the reply
    Then nothing looks broken

  Scenario: S1 A cut code block looks broken
    Fails with: [open-markup]
    Given the model would write a code block of 120 lines
    When I ask the bot "cut-at-the-limit and show me, please"
    Then nothing looks broken

  Scenario: S6 Angle brackets that are not escaped swallow text
    Fails with: a reply that contains
    Given the model would answer "Write <https://example.com|label> to make a link."
    When I ask the bot "relay the form of a link"
    Then the reply contains "<https://example.com|label>"

  Scenario: S17 An expired stream looks broken
    Fails with: [refused-calls]
    Given Slack closes the bot's message in mid-reply
    And the model would write 600 characters of prose
    When I ask the bot "stream-in-two and show me, please"
    Then nothing looks broken

  Scenario: S20 An overwritten answer looks broken
    Fails with: [lost-text]
    When I ask the bot "overwrite"
    And I follow up with "And Spain?"
    Then nothing looks broken

  Scenario: S22 Edits lost to a rate limit look broken
    Fails with: [garbled] it lacks
    Given Slack rate-limits the bot for 3 seconds in mid-reply
    And the model would write 600 characters of prose
    When I ask the bot "ignore-refusals and show me, please"
    Then nothing looks broken

  Scenario: S24 The model's text pings the channel
    Fails with: [channel-ping]
    Given the model would answer "Tell <!channel> that the build is done."
    When I ask the bot "relay the news of the build"
    Then nothing looks broken

  Scenario: S25 Each read from the model is decoded by itself
    Fails with: [split-characters]
    Given the model would answer "The capital of Japan is 東京, on Honshu."
    When I ask the bot "decode-each-read about Japan"
    Then nothing looks broken
