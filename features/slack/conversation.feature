Feature: The bot holds a conversation

  Scenario: A follow-up needs no mention, and the model knows what was said
    Given the model would answer "What a fine name."
    When I ask the bot "My cat is called Biscuit."
    Given the model would answer "Your cat is called Biscuit."
    And I follow up with "What is my cat called?"
    Then the reply contains "Biscuit"
    And the model was told "My cat is called Biscuit."
    And the model was told "What a fine name."
    And the earlier reply is unchanged
    And nothing looks broken

  Scenario: Several people ask at once
    When 5 people ask the bot a question at the same time
    Then each of them is answered in their own thread
    And nothing looks broken

  Scenario: An interruption stops the first reply and is answered
    Given the bot is in the middle of a long reply
    And the model would answer "The capital of Norway is Oslo."
    When I interrupt with "Never mind. What is the capital of Norway?"
    Then the reply contains "Oslo"
    And the unfinished reply goes no further
    And the unfinished reply says that it was cut short
    And nothing looks broken

  Scenario: The stop button stops the reply
    Given the bot is in the middle of a long reply
    When I press the stop button
    Then the unfinished reply goes no further
    And nothing looks broken

  Rule: The bot is silent when nobody asks it

    Background:
      Given the model would answer "The capital of Chile is Santiago."
      When I ask the bot "What is the capital of Chile?"
      Then the reply contains "Santiago"

    Scenario: An edit of the question
      When I edit my question to "What is the capital of Chile, please?"
      Then the bot stays silent

    Scenario: A change that Slack itself makes
      When Slack adds a preview to my question
      Then the bot stays silent

    Scenario: Another bot
      When another bot writes "Build 512 has passed. Anything else?" in the thread
      Then the bot stays silent

    Scenario: Talk in the channel
      When I write "Lunch is here, everybody." in the channel without a mention
      Then the bot stays silent
