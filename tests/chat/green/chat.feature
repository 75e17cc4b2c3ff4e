Feature: Chats that are odd but sound

  Scenario Outline: <oddities>
    Given the web app is open at "/?<oddities>"
    And a long streaming reply
    Then code fences stay balanced
    And the whole answer arrives, once
    And the code arrives unchanged
    And the reply never loses text
    And the reply shows "worth another try" in bold
    And the reply does not contain "Ask me anything"
    And nothing looks broken

    Examples:
      | oddities                     |
      | replace&labels&cursor&echoes |
      | shadow&editable&enter&fade   |
      | typewriter&icon&slot         |
      | unpainted                    |
      | frame                        |
      | other-site                   |

  Scenario: The only screen opens by itself, and a short answer is found
    Given the model would answer "Rome"
    When I ask the bot "What is the capital of Italy?"
    Then the reply is "Rome"
    Given the model would answer "Rome"
    When I follow up with "And where is the Colosseum?"
    Then the reply is "Rome"
    And the earlier reply is unchanged
    And I do not see "Error"
    And nothing looks broken

  Scenario: Markup that is meant
    Given the chat is in the web app
    And the model writes 400,000 characters a second
    And the model would answer:
      """
      # Cafés

      - Pass **kwargs or snake__case to `run` 🎉
      - See [the guide](https://example.com/guide)

      |City|Cafés|
      |--|--|
      |東京|12|

      ````md
      ```js
      const nested = "a fence inside a fence";
      ```
      ````
      """
    When I ask the bot "Where can I get coffee?"
    Then the reply shows "Cafés" as a heading
    And the reply shows "the guide" as a list item
    And the reply links "the guide" to "https://example.com/guide"
    And the reply has a table whose columns line up
    And code fences stay balanced
    And nothing looks broken

  Scenario: The browser numbers a list, and a button stands for a link
    Given the web app is open at "/?labels"
    And the model would answer:
      """
      3. Oslo
      4. See [Rome](https://example.com/rome)
      """
    When I ask the bot "Which cities come next?"
    Then the whole answer arrives, once
    And the reply links "Rome" to "https://example.com/rome"
    Given the model would answer "Lisbon"
    When I follow up with "And then?"
    Then the earlier reply is unchanged
    And nothing looks broken

  Scenario: It keeps up
    Given a long streaming reply
    Then the first words appear within 20 seconds
    And the reply never stalls for more than 10 seconds
    And the reply is never more than 5 seconds behind the model

  Scenario: The reader is left in peace, though each token is a text node
    Given the web app is open at "/?tokens"
    And the model would write 6,000 characters of prose
    And the bot is in the middle of a long reply
    When I scroll up in the reply
    And I select some words of the reply
    Then the view stays where I scrolled
    And my selection is kept

  Scenario: A draft survives
    Given the bot is in the middle of a long reply
    When I start typing "And what about timeouts?" to the bot
    Then my draft is kept

  Scenario: Stop works before the first word
    Given the bot is waiting for the model's first words
    When I press the stop button
    Then the unfinished reply goes no further

  Scenario: Stop works halfway
    Given the bot is in the middle of a long reply
    When I press the stop button
    Then the unfinished reply goes no further
    And the unfinished reply says that it was cut short

  Scenario: A cut-off answer is said to be so
    Given the model's answer is cut off
    And a long streaming reply
    Then the unfinished reply says that it was cut short

  Scenario: A notice takes the place of a cut-off answer that speaks of failing
    Given the web app is open at "/?notice"
    And the model's answer is cut off
    And a long streaming reply
    Then the unfinished reply says that it was cut short
