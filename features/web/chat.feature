Feature: The chat page

  Scenario: There is nothing to send at first
    Given the web app is open
    Then "Send" is disabled
    When I type "Hello" into "Message"
    Then "Send" is enabled
    And the web app has sent no requests

  Scenario: A question is sent once, and answered
    Given the web app is open
    And the model would answer "The capital of Peru is **Lima**."
    When I type "What is the capital of Peru?" into "Message"
    And I press "Enter"
    Then I see "The capital of Peru is Lima."
    And the "Message" field is empty
    And the web app has sent 1 request to "/api/chat"

  Scenario Outline: The page says so when the backend <misbehaves>
    Given the web app is open
    And the backend <misbehaves>
    When I type "Is anybody there?" into "Message"
    And I click "Send"
    Then I see "something went wrong"

    Examples:
      | misbehaves            |
      | is offline            |
      | fails with status 500 |

  Scenario: A question that gets no answer can be stopped
    Given the web app is open
    And the backend stalls
    When I type "Are you stuck?" into "Message"
    And I click "Send"
    And I click "Stop"
    Then I see "Stopped."

  Scenario: Stop works before the first word
    Given the web app is open
    And the bot is waiting for the model's first words
    When I press the stop button
    Then the unfinished reply goes no further

  Scenario: Markdown that is hard to draw while it streams
    Given the web app is open
    And the model would answer:
      """
      Name it snake__case, and keep **a < b** as [the guide](https://example.com/Job_(work))。

      ~~~python
      fence = "```"
      ~~~

      ````markdown
      ```js
      const product = a * b * c;
      ```
      ````

      That is all 🎉
      """
    When I ask the bot "How do I show a fence?"
    Then code fences stay balanced
    And the code arrives unchanged
    And nothing looks broken
