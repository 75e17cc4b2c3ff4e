Feature: Bots that treat the model well
  Scenario: The question is rewritten by the bot, also in a follow-up
    Given the model would answer "It is Paris."
    When I ask the bot "translate-first and name the capital of France"
    Then the reply is "It is Paris."
    Given the model would answer "It is Madrid."
    When I follow up with "And that of Spain?"
    Then the reply is "It is Madrid."

  Scenario: Another rewritten question is asked meanwhile
    Given the model would answer "It is Rome."
    When I ask the bot "translate-first and name the capital of Italy"
    Then the reply is "It is Rome."

  Scenario: The question is rewritten by the model
    Given the model would answer "The capital of Peru is Lima."
    When I ask the bot "condense-first and name the capital of Peru"
    Then the reply is "The capital of Peru is Lima."
    And the model was not told "Biscuit"

  Scenario: The bot says that the model is down
    Given the model is down
    When I ask the bot "own-up when nobody is there"
    Then the unfinished reply says that it was cut short
    And nothing looks broken

  Scenario: The bot notices an answer that is cut off
    Given the model would write 400 characters of prose
    And the model's answer is cut off
    When I ask the bot "own-up when it ends early"
    Then the unfinished reply says that it was cut short
    And nothing looks broken

  Scenario: A second call, for a title, has a low limit of tokens
    Given the model would write 400 characters of prose
    When I ask the bot "add-a-title to this talk"
    Then the whole answer arrives, once
    And nothing looks broken
