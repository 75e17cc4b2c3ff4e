Feature: A bot that is unusual, and right, raises no alarm

  Scenario Outline: <behaviour>
    Given the bot has 90 seconds to reply
    When I ask the bot "<behaviour>"
    Then the reply contains "Paris"
    And the reply takes 1 message
    And nothing looks broken

    Examples:
      | behaviour                |
      | status-first             |
      | note-first               |
      | placeholder-first        |
      | own-placeholder-first    |
      | placeholder-removed      |
      | only-blocks              |
      | markdown-in-the-fallback |
      | slow-tool                |
      | markers-in-code          |
      | reactions-as-status      |
      | cursor-and-footer        |
      | cursor-during-a-tool     |
      | private-placeholder      |
      | steps-give-way           |
      | fall-back-to-text        |
      | flat                     |

  Scenario Outline: <behaviour>
    When I ask the bot "<behaviour>"
    Then code fences stay balanced
    And the reply never loses text

    Examples:
      | behaviour              |
      | fence-just-opened      |
      | stream-through-a-fence |

  Scenario: A click makes the message go away
    When I ask the bot "dismiss"
    Then the reply is "It is Paris."
    When I click "Dismiss" in the reply
    Then nothing looks broken

  Scenario: The question is quoted above the answer
    Given the model would answer "The largest city in all of France is Paris."
    When I ask the bot "quote-the-question about the largest city in all of France"
    Then the whole answer arrives, once
    And nothing looks broken

  Scenario: The model is slower than the quiet time
    Given the model would answer "It is, after some thought, Paris."
    And the model pauses for 4 seconds halfway
    When I ask the bot "talk-over the capital of France"
    Then the whole answer arrives, once

  Scenario Outline: The same command gets its own answer, <answer>
    Given the model would answer "<answer>"
    When I ask the bot "exact-command"
    Then the reply is "<answer>"

    Examples:
      | answer |
      | Paris  |
      | Rome   |

  Scenario Outline: The same question gets its own answer, <answer>
    Given the model would answer "<answer>"
    When I ask the bot "relay the name of a city"
    Then the reply is "<answer>"

    Examples:
      | answer |
      | Paris  |
      | Rome   |
      | Oslo   |

  Scenario: A question with no script gets nobody else's answer
    When I ask the bot "relay the name of a city, or two"
    Then the reply contains "default answer"
