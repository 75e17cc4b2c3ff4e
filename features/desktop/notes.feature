Feature: Keeping notes in the desktop app

  Scenario: A new user starts with nothing
    Given the desktop app is open
    Then I see "No notes yet"
    And "Add note" is disabled

  Scenario: A note is listed and saved
    Given the desktop app is open
    When I type "Buy milk" into "Title"
    Then "Add note" is enabled
    When I click "Add note"
    Then I see "Buy milk" in the "Notes" region
    And the "Title" field is empty
    And I do not see "No notes yet"
    And the file "notes.json" in the app's data folder contains "Buy milk"

  Scenario: Deleting one note keeps the others
    Given the app's data folder has a file "notes.json" with:
      """
      {"notes": ["Water the plants", "Book the train", "Return the ladder"]}
      """
    And the desktop app is open
    When I click "Delete" in the "Water the plants" row
    Then I see 2 list items in the "Notes" region
    And the file "notes.json" in the app's data folder does not contain "Water the plants"
