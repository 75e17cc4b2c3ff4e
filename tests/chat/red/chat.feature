Feature: Faulty chats. Most of these faults last for one frame

  Scenario: Raw stars flash
    Fails with: [open-markup] 1 of
    Given the web app is open at "/?stars"
    And a long streaming reply
    Then nothing looks broken

  Scenario: Markup shows until it is closed, however short it is
    Fails with: [open-markup]
    Given the web app is open at "/?raw"
    And the model would answer "Take **this** one."
    When I ask the bot "Which should I take?"
    Then nothing looks broken

  Scenario: A list's numbers do not show
    Fails with: it lacks the answer from word 1
    Given the web app is open at "/?unnumbered"
    And the model would answer "1. Boil the water first"
    When I ask the bot "How do I make tea?"
    Then the whole answer arrives, once

  Scenario: Half a tag flashes
    Fails with: [raw-html] 1 of
    Given the web app is open at "/?tag"
    And a long streaming reply
    Then nothing looks broken

  Scenario: A fence flashes
    Fails with: left one open
    Given the web app is open at "/?fence"
    And a long streaming reply
    Then code fences stay balanced

  Scenario: Bold text strobes
    Fails with: [flicker] "worth another try" lost its style
    Given the web app is open at "/?strobe"
    And a long streaming reply
    Then nothing looks broken

  Scenario: The reply blinks
    Fails with: [flicker] the answer vanished
    Given the web app is open at "/?blank"
    And a long streaming reply
    Then nothing looks broken

  Scenario: An ancestor's class hides the reply
    Fails with: [flicker] the answer vanished
    Given the web app is open at "/?ancestor"
    And a long streaming reply
    Then nothing looks broken

  Scenario: A neighbour's class hides the reply
    Fails with: [flicker] the answer vanished
    Given the web app is open at "/?neighbour"
    And a long streaming reply
    Then nothing looks broken

  Scenario: The whole page blinks
    Fails with: [flicker] the answer vanished
    Given the web app is open at "/?body"
    And a long streaming reply
    Then nothing looks broken

  Scenario: A style sheet hides the reply
    Fails with: [flicker] the answer vanished
    Given the web app is open at "/?sheet"
    And a long streaming reply
    Then nothing looks broken

  Scenario: An animation hides the reply
    Fails with: [flicker] the answer vanished
    Given the web app is open at "/?animation"
    And a long streaming reply
    Then nothing looks broken

  Scenario: Code loses its colours
    Fails with: [code-colours] "def retry(job):" lost its colours
    Given the web app is open at "/?colours"
    And a long streaming reply
    Then nothing looks broken

  Scenario: A paragraph jumps
    Fails with: [layout-jump] settled text jumped
    Given the web app is open at "/?jump"
    And a long streaming reply
    Then nothing looks broken

  Scenario: The whole reply jumps
    Fails with: [layout-jump] settled text jumped
    Given the web app is open at "/?banner"
    And a long streaming reply
    Then nothing looks broken

  Scenario: The reply shows twice
    Fails with: [shown-twice]
    Given the web app is open at "/?twice"
    And a long streaming reply
    Then nothing looks broken

  Scenario: Words go for a frame
    Fails with: a message lost
    Given the web app is open at "/?shrinks"
    And a long streaming reply
    Then the reply never loses text

  Scenario: Words are dropped
    Fails with: it lacks the answer from word
    Given the web app is open at "/?drops"
    And a long streaming reply
    Then the whole answer arrives, once

  Scenario: Code loses its indentation
    Fails with: does not show as that code
    Given the web app is open at "/?unindents"
    And a long streaming reply
    Then the code arrives unchanged

  Scenario: The answer is white on white
    Fails with: a person could not see it
    Given the web app is open at "/?invisible"
    And a long streaming reply
    Then nothing looks broken

  Scenario: The page falls behind
    Fails with: s behind
    Given the web app is open at "/?freezes"
    And a long streaming reply
    Then the reply is never more than 0.5 seconds behind the model

  Scenario: A nested fence spills
    Fails with: [spilled-code]
    Given the web app is open at "/?spills"
    And the model would answer:
      """
      Write it so:
      ````md
      ```js
      const nested = "a fence inside a fence";
      ```
      ````
      """
    When I ask the bot "How do I nest a fence?"
    Then nothing looks broken

  Scenario: Characters break
    Fails with: [split-characters]
    Given the web app is open at "/?bytes"
    And the model would answer "The best coffee is at the café on the corner 🎉"
    When I ask the bot "Where is the best coffee?"
    Then nothing looks broken

  Scenario: Scrolling fights the reader
    Fails with: it moved by
    Given the web app is open at "/?pulls"
    And the model would write 6,000 characters of prose
    And the bot is in the middle of a long reply
    When I scroll up in the reply
    Then the view stays where I scrolled

  Scenario: The selection is lost at the end
    Fails with: was lost
    Given the web app is open at "/?redraws"
    And the bot is in the middle of a long reply
    When I select some words of the reply
    Then my selection is kept

  Scenario: The draft is lost at the end
    Fails with: "And then?" was lost
    Given the web app is open at "/?clears"
    And the bot is in the middle of a long reply
    When I start typing "And then?" to the bot
    Then my draft is kept

  Scenario: Stop does nothing before the first word
    Fails with: it went on to
    Given the web app is open at "/?deaf"
    And the bot is waiting for the model's first words
    When I press the stop button
    Then the unfinished reply goes no further

  Scenario: A cut-off answer looks complete
    Fails with: it ends with no word of that
    Given the web app is open at "/?silent"
    And the model's answer is cut off
    And a long streaming reply
    Then the unfinished reply says that it was cut short

  Scenario: The earlier reply goes
    Fails with: a finished answer was deleted
    Given the web app is open at "/?forgets"
    And the model would answer "Rome is the capital."
    When I ask the bot "Capital of Italy?"
    And the model would answer "Oslo."
    And I follow up with "And of Norway?"
    Then the earlier reply is unchanged

  Scenario: The reply doubles after a while
    Fails with: more often than the model did
    Given the web app is open at "/?late"
    And the model would answer "The capital of Italy is Rome."
    When I ask the bot "Which city is it?"
    Then the whole answer arrives, once

  Scenario: A reload loses the reply
    Fails with: the reply is no longer on screen
    Given the model would answer "It is Rome."
    When I ask the bot "Which city is the Colosseum in?"
    Then the reply contains "Rome"
    When I reload the page
    Then the reply contains "Rome"
