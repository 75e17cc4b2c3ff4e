Feature: What a bot says besides the model's answer raises no alarm

  Scenario: A note in German gives way to the answer
    Given the model would answer "Lille is near Belgium."
    When I ask the bot "foreign-note-gives-way about northern cities"
    Then the reply is "Lille is near Belgium."
    And the reply never loses text
    And nothing looks broken

  Scenario: A note stays above the answer, and a footer below
    Given the model would answer "`KeyError: 'city'` is what Python says when **the key** is missing."
    When I ask the bot "note-answer-and-footer about an error"
    Then the reply takes 2 messages
    And the reply has the button "Helpful"
    And the reply contains "Sources"
    And nothing looks broken

  Scenario: An apology names the error that the scenario arranged
    Given the model dies halfway
    When I ask the bot "apologise if the model fails"
    Then the unfinished reply says that it was cut short
    And nothing looks broken
