Feature: The bot recovers when something goes wrong

  Rule: The answer still arrives, whole and once

    Scenario: A rate limit
      Given Slack rate-limits the bot for 2 seconds in mid-reply
      And a long streaming reply
      Then the whole answer arrives, once
      And nothing looks broken

    Scenario: A slow update
      Given Slack takes 2 seconds over one of the bot's updates
      And a long streaming reply
      Then the whole answer arrives, once
      And nothing looks broken

    Scenario: A failed first attempt
      Given Slack fails the bot's first attempt to reply
      And a long streaming reply
      Then the whole answer arrives, once
      And nothing looks broken

    Scenario: A failed update
      Given Slack fails one of the bot's updates
      And a long streaming reply
      Then the whole answer arrives, once
      And nothing looks broken

    Scenario: A message that Slack closes
      Given Slack closes the bot's message in mid-reply
      And a long streaming reply
      Then the whole answer arrives, once
      And nothing looks broken

    Scenario: A question delivered twice
      Given Slack delivers my question twice
      And a long streaming reply
      Then the whole answer arrives, once
      And nothing looks broken

    Scenario: An overloaded model
      Given the model is overloaded at first
      And a long streaming reply
      Then the whole answer arrives, once
      And nothing looks broken

    Scenario: A dropped connection
      Given Slack drops the bot's connection in mid-reply
      And the model would answer "The capital of Ghana is Accra."
      When I ask the bot "What is the capital of Ghana?"
      Then the whole answer arrives, once
      Given the model would answer "The capital of Mali is Bamako."
      When I ask the bot "What is the capital of Mali?"
      Then the whole answer arrives, once
      And nothing looks broken

  Rule: When the answer cannot be finished, the reader is told

    Scenario: The model dies
      Given the model dies halfway
      And a long streaming reply
      Then the unfinished reply says that it was cut short
      And nothing looks broken

    Scenario: The model is down
      Given the model is down
      When I ask the bot "Is anybody there to answer me?"
      Then the unfinished reply says that it was cut short
      And nothing looks broken

    Scenario: The model's answer is cut off
      Given the model's answer is cut off
      And a long streaming reply
      Then the unfinished reply says that it was cut short
      And nothing looks broken

    Scenario: The model stalls
      Given the model stalls halfway
      And a long streaming reply
      Then the unfinished reply says that it was cut short
      And nothing looks broken

    Scenario: The bot is killed
      Given the bot is in the middle of a long reply
      When the bot is killed and started again
      Then the unfinished reply says that it was cut short
      And nothing looks broken
