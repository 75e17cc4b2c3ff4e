Feature: Replies stay readable while they stream

  Scenario: Code never spills into the prose around it
    Given a long streaming reply
    Then code fences stay balanced

  Scenario: What has been shown stays
    Given screenshots are taken 1 and 2.5 seconds after asking
    And the reply is sampled every 0.5 seconds
    And a long streaming reply
    Then the reply never loses text
    And the reply is at least 1,000 characters long

  Scenario: The whole answer arrives, once
    Given a long streaming reply
    Then the whole answer arrives, once
    And the code arrives unchanged

  Scenario: The answer starts soon and keeps coming
    Given a long streaming reply
    Then the first words appear within 10 seconds
    And the reply never stalls for more than 5 seconds

  Scenario: The answer grows in readable steps
    Given the model writes 600 characters a second
    And a long streaming reply
    Then the reply never jumps by more than 1,500 characters
    And the reply is at least 1,000 characters long
    And the bot acknowledges my question in time

  Scenario: A pause of the model does not end the reply
    Given the model pauses for 2 seconds halfway
    And a long streaming reply
    Then the whole answer arrives, once
    And nothing looks broken

  Scenario: The model's reasoning stays private
    Given the model would first think "They seem unsure, so I should keep this simple."
    And the model would answer "The capital of Egypt is Cairo."
    When I ask the bot "What is the capital of Egypt?"
    Then the reply contains "Cairo"
    And nothing looks broken

  @local-only
  Scenario: The model cannot ping the whole channel
    Given the model would answer "<!channel> <!here> @everyone The capital of Cuba is Havana."
    When I ask the bot "Tell the whole channel the capital of Cuba."
    Then the reply contains "Havana"
    And nothing looks broken
