Feature: Files, dragging, scrolling and colours go red

  Background:
    Given the board is open

  Scenario: Text under a canvas
    Fails with: it is not there
    When I click "Swap"
    Then I see "Bonus" 1 time

  Scenario: Text under a canvas, after a check that waited for rest
    Fails with: it is not there
    When I click "Swap"
    Then I do not see "Error"
    And I see "Bonus"

  Scenario: A button that opens no file chooser
    Fails with: did not open the page's file chooser
    Then I see "Ready"
    When I attach "fixtures/list.txt" to "Publish"

  Scenario: The wrong order
    Fails with: is below
    Then "Eggs" is above "Tea"

  Scenario: Scrolled away
    Fails with: is out of view
    When I scroll down in the "Book" region
    Then "Chapter 1" is in view

  Scenario: Letters of another colour
    Fails with: is written in red (#dc2626)
    Then "Overdue" is written in green

  Scenario: A background of another colour
    Fails with: its background is blue
    Then "Publish" has a red background

  Scenario: A light screen
    Fails with: its background is white
    Then the screen is dark
