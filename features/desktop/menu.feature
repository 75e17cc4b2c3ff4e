Feature: The menu of the desktop app

  Scenario: There is nothing to export at first
    Given the desktop app is open
    Then "File > Export" is disabled in the application menu

  Scenario: Notes are imported from a file
    Given the app's Documents folder has a file "list.txt" with "Call Ada"
    And the desktop app is open
    And I will pick "list.txt" from the app's Documents folder in the open dialog
    When I choose "File > Import" from the application menu
    Then I see "Call Ada"

  Scenario: Quit ends the app
    Given the desktop app is open
    When I choose "Quit" from the application menu
    Then the desktop app has quit

  Rule: With a saved note

    Background:
      Given the app's data folder has a file "notes.json" with '{"notes": ["Water the plants"]}'
      And the desktop app is open

    Scenario: Notes are exported to a file
      Given I will save as "notes.txt" in the app's Documents folder in the save dialog
      When I choose "File > Export" from the application menu
      Then the file "notes.txt" in the app's Documents folder contains "Water the plants"

    Scenario: A cancelled export writes nothing
      When I choose "File > Export" from the application menu
      Then the app's Documents folder has no file "notes.txt"

    Scenario: Deleting all notes asks first
      Given I will answer "Delete" in the message dialog
      When I choose "File > Delete all" from the application menu
      Then a message dialog said "Delete all notes?"
      And I see "No notes yet"
