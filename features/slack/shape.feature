Feature: An answer of any size arrives whole

  Scenario: One word
    Given the model would answer "Rome"
    When I ask the bot "Name the capital of Italy in one word, with no full stop."
    Then the reply is "Rome"
    And the reply takes 1 message

  Scenario: The right fact, and not the wrong one
    Given the model would answer "Canberra has been the seat of government since 1927."
    When I ask the bot "Which city governs Australia, and since which year? Name no other city."
    Then the reply matches "\b19\d\d\b"
    And the reply contains "Canberra"
    And the reply does not contain "Sydney"

  Scenario: A long answer
    Given a long streaming reply
    Then the reply is at least 1,000 characters long
    And nothing looks broken

  Scenario: An answer too long for one message
    Given the model would write 15,000 characters of prose
    When I ask the bot "Tell me all that you know about retries."
    Then the whole answer arrives, once
    And the reply takes at least 2 messages
    And nothing looks broken

  Scenario: A code block near the end of a message moves whole into the next
    Given the model would write 3,200 characters of prose
    And the model would write a code block of 40 lines
    When I ask the bot "Explain retries, then show me the code."
    Then each code block lands whole in one message
    And nothing looks broken

  Scenario: A code block too long for any message stays code
    Given the model would write a code block of 350 lines
    When I ask the bot "Show me the whole retry module."
    Then the code arrives unchanged
    And code fences stay balanced
    And nothing looks broken
