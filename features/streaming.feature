Feature: A streamed answer reads well wherever it is shown
  The same sentences judge a Slack bot, a web app, a desktop app and an extension.

  Scenario Outline: A long answer arrives whole and never looks broken
    Given the chat is in <place>
    And a long streaming reply
    Then code fences stay balanced
    And the reply never loses text
    And the whole answer arrives, once
    And the code arrives unchanged
    And nothing looks broken

    Examples:
      | place           |
      | Slack           |
      | the web app     |
      | the desktop app |
      | the extension   |

  Scenario Outline: An answer that is cut off says so
    Given the chat is in <place>
    And the model's answer is cut off
    And a long streaming reply
    Then the unfinished reply says that it was cut short

    Examples:
      | place           |
      | Slack           |
      | the web app     |
      | the desktop app |
      | the extension   |

  Scenario Outline: Stop ends the answer
    Given the chat is in <place>
    And the bot is in the middle of a long reply
    When I press the stop button
    Then the unfinished reply goes no further

    Examples:
      | place           |
      | the web app     |
      | the desktop app |
      | the extension   |

  Scenario Outline: A reader is left in peace
    Given the chat is in <place>
    And the model would write 6,000 characters of prose
    And the model writes 3,000 characters a second
    And the bot is in the middle of a long reply
    When I start typing "And what about timeouts?" to the bot
    And I select some words of the reply
    And I scroll up in the reply
    Then the view stays where I scrolled
    And my selection is kept
    And my draft is kept

    Examples:
      | place           |
      | the web app     |
      | the desktop app |
      | the extension   |

  Scenario: An extension's chat is in its side panel, though a page is open
    Given the page "article.html" is open
    And the model would answer "It argues for acting now."
    When I ask the bot "What does this page say?"
    Then I see "It argues for acting now." in the side panel
