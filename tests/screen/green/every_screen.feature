Feature: Files, dragging, scrolling and colours

  Background:
    Given the board is open

  Scenario: Files
    When I attach "fixtures/list.txt" to "Attachment"
    Then I see "Got one"
    When I attach "fixtures/list.txt" and "fixtures/other.txt" to "Add pictures"
    Then I see "Got one,two"
    When I drop the file "fixtures/list.txt" on "Drop files here"
    Then I do not see "two"
    And I see "Got one"

  Scenario: Dragging
    When I drag "Milk" to the "Done" region
    Then I see "Milk" in the "Done" region
    And "Bread" is to the left of "Milk"
    When I drag the first list item in the "Order" region onto "Eggs"
    Then "Eggs" is above "Tea"
    When I drag "Volume" 200 pixels to the right
    Then I see "Volume 100"

  Scenario: Scrolling
    When I scroll to the bottom
    Then "Chapter 1" is out of view
    When I scroll to "Chapter 9"
    Then "Chapter 9" is in view
    When I scroll to the top in the "Book" region
    Then "Chapter 1" is in view

  Scenario: Colours, and a change of mode
    Then "Overdue" is written in red
    And "Publish" has a blue background
    And "Publish" is written in #fff
    And the screen is light
    Given the system is in dark mode
    Then the screen is dark
    And "since May" is written in white

  Scenario: A name from the settings, and text under a canvas
    Then I see "Bin"
    And I see "Draft"
    And I do not see "Prize"
    When I click "Bin"
    Then I do not see "Prize"
    When I click "Swap"
    Then I do not see "Bonus"
    When I click "Scratch"
    Then I see "Bonus" in the "Bo*" window
