Feature: The bot answers
  `onlooker steps` lists the sentences that you can use.

  Scenario: A question gets an answer
    When I ask the bot "What can you do?"
    Then nothing looks broken

  Scenario: Code never spills into the prose around it
    Given a long streaming reply
    Then code fences stay balanced
