Feature: Desktop steps that the catalog does not use

  Scenario: A folder of the project is copied in
    Given the app's data folder has a copy of "fixtures/returning-user"
    And the desktop app is open
    Then the file "deep/notes.json" in the app's data folder contains "kept"

  Scenario: The menu and a blocking dialog
    Given the desktop app is open
    And I will answer "Yes" in the message dialog
    When I choose "Ruler" from the application menu
    And I choose "Do > Ask" from the application menu
    Then "View > Ruler" is ticked in the application menu
    And the "Yes" window is open
