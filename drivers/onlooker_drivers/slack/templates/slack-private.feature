Feature: The bot answers
  `onlooker steps` lists the sentences that you can use.

  Scenario: A question gets an answer
    When I ask the bot "What can you do?" in PLACE
    Then nothing looks broken

  Scenario: Code never spills into the prose around it
    Given the model would write a code block of 20 lines
    When I ask the bot "Show me twenty lines of Python in a code block." in PLACE
    Then code fences stay balanced
