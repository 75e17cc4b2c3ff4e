Feature: The bot answers wherever it is asked

  Scenario: A mention is answered in its thread
    Given the model would answer "The capital of France is Paris."
    When I ask the bot "What is the capital of France?"
    Then the reply contains "Paris"
    And the reply is in the thread
    And nothing looks broken

  Scenario: A direct message is answered
    Given the model would answer "The capital of Japan is Tokyo."
    When I ask the bot "What is the capital of Japan?" in a direct message
    Then the reply contains "Tokyo"
    And nothing looks broken

  Scenario: A question in an assistant thread is answered there
    Given the model would answer "The capital of Kenya is Nairobi."
    When I ask the bot "What is the capital of Kenya?" in an assistant thread
    Then the reply contains "Nairobi"
    And the reply is in the thread
    And nothing looks broken

  Scenario: A slash command is answered in the channel
    Given the model would answer "The capital of Peru is Lima."
    When I use the slash command "/agent What is the capital of Peru?"
    Then the reply contains "Lima"
    And the reply is outside any thread
    And nothing looks broken

  Scenario: A question of several lines is answered
    Given the model would answer "The odd one out is the carrot, which is a vegetable."
    When I ask the bot:
      """
      One of these is not a fruit. What is it instead?
      apple, carrot, plum
      """
    Then the reply contains "vegetable"
