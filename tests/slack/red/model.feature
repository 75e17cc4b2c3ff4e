Feature: Bots that treat the model badly
  Scenario: A model that is down goes unmentioned
    Fails with: no word of that
    Given the model is down
    When I ask the bot "pretend that somebody is there"
    Then the unfinished reply says that it was cut short

  Scenario: An answer that is cut off looks complete
    Fails with: no word of that
    Given the model would write 400 characters of prose
    And the model's answer is cut off
    When I ask the bot "pretend that it is whole"
    Then the unfinished reply says that it was cut short

  Scenario: A secret reaches the model in a call of its own
    Fails with: a user message held it
    Given the model would answer "Very well."
    When I ask the bot "tell-on-the-side what you know"
    Then the model was not told "Sésame"

  Scenario: The bot's limit of tokens is too low for the answer
    Fails with: at the request's limit of 20 tokens
    Given the model would write 400 characters of prose
    When I ask the bot "skimp on this answer"
    Then the whole answer arrives, once
