Feature: What is native is used and seen as a person would

  Background:
    Given the app's Documents folder has a file "report.txt" with "Quarterly words"
    And the app's Documents folder has a file "trip/sea.txt" with "Blue"
    And the desktop app is open

  Scenario: Closing asks the app first
    When I click "Open a draft"
    And I resize the "Draft" window to 500 by 300
    And I close the "Draft" window
    Then a message dialog said "Save changes?"
    And the "Draft" window is open
    Given I will answer "Discard" in the message dialog
    When I close the "Draft" window
    Then the "Draft" window is closed
    When I click "Open a form that lets go"
    And I close the "Form" window
    Then the "Form" window is closed
    When I click "Open a form"
    And I close the "Form" window
    Then I see "Half done" in the "Form" window

  Scenario: Titles and sizes
    When I click "Retitle"
    Then the "Native (*)" window is open
    When I click "Maximise"
    Then I see "Maximised"
    When I resize the window to 400 by 600
    Then I see "Narrow layout"

  Scenario: Accelerators, global shortcuts and roles
    When I press "Ctrl+N"
    Then I see "A new one"
    When I press "Ctrl+Shift+/"
    Then I see "List of keys"
    When I press "Ctrl+Alt+K"
    Then I see "Summoned"
    When I type "a" into "Code"
    And I press "B"
    And I press "?"
    And I press "Enter"
    Then I see "Entered aB?"
    When I click "Open a draft"
    Then the "Draft" window is open
    When I press "Ctrl+W" in the "Draft" window
    Then a message dialog said "Save changes?"

  Scenario: A hidden or minimised window comes back
    When I click "Hide"
    Then the "Native" window is closed
    When I press "Ctrl+Alt+K"
    Then the "Native" window is open
    When I click "Minimise"
    Then the "Native" window is closed
    When I choose "Show" from the tray menu
    And I choose "Pause" from the tray menu
    Then I see "Paused"

  Scenario: A modal window takes the keys, and then gives way
    When I click "Open a sheet"
    Then I see "Answer me first" in the "Sheet" window
    When I press "Escape"
    Then the "Sheet" window is closed
    When I click "Retitle"
    Then the "Native (edited)" window is open

  Scenario: File fields, folders and downloads
    Given I will pick "report.txt" from the app's Documents folder in the open dialog
    When I click "Attachment"
    Then I see "Got report.txt"
    When I click "Browse"
    Then I see "Nothing picked"
    When I attach "letter.txt" to "Browse"
    Then I see "Dear Ada"
    Given I will pick "report.txt" from the app's Documents folder in the open dialog
    When I click "Browse"
    Then I see "Quarterly words"
    Given I will pick "trip" from the app's Documents folder in the open dialog
    When I click "Album"
    Then I see "Got trip/sea.txt"
    Given I will pick "trip" from the app's Documents folder in the open dialog
    When I click "Pick a folder"
    Then I see "Folder trip"
    Given I will save as "saved.txt" in the app's Documents folder in the save dialog
    When I click "Fetch"
    Then the file "own.txt" in the app's Documents folder contains "Call Bo"
    When I click "Download"
    Then the file "saved.txt" in the app's Documents folder contains "Call Ada"
    When I click "Download"
    Then the app's Downloads folder has no file "list.txt"

  Scenario: A view is part of its window
    When I click "Add a pane"
    Then I see "Inner words"
    And I do not see "Underneath"
    And the "Guest" window is closed
    When I type "hello" into "Inner field"
    And I press "Enter"
    Then I see "Inner got hello"
    When I click "Remove the pane"
    Then I do not see "Inner words"
    And I see "Underneath"
    When I click "Add tabs"
    Then I see "First tab"
    And I do not see "Second tab"

  Scenario: A webview is part of its window
    When I click "Add a webview"
    And I click "Inner button"
    Then I see "Inner click"
    When I type "hello" into "Inner field"
    And I press "Enter"
    Then I see "Inner got hello"
    When I click "Hide the webview"
    Then I do not see "Inner words"

  Scenario: A window of views alone
    When I click "Open only views"
    And I click "Inner button" in the "Views" window
    Then I see "Inner click" in the "Views" window
    And I see "Side words" in the "Views" window
    And I do not see "Side words"
    When I close the "Views" window
    Then the "Views" window is closed

  Scenario: Context menus
    When I right-click "Shopping"
    And I choose "Rename" from the context menu
    Then I see "Renamed"
    When I right-click "Holiday"
    And I choose "Archive" from the context menu
    Then I see "Archived"

  Scenario: Links and files go outside
    When I click "Help"
    Then the app opened "https://example.org/help" outside itself
    When I click "Terms"
    Then the app opened "http://127.0.0.1:9/terms" outside itself
    When I click "Write to us"
    Then the app opened "mailto:*@example.org" outside itself
    When I click "Open from the preload"
    Then the app opened "https://example.org" outside itself
    When I click "Run an opener"
    Then the app opened "*/docs" outside itself
    When I click "Reveal"
    Then the app opened "Documents/report.txt" outside itself
    When I click "Trash"
    Then I see "1 files"

  Scenario: Notifications
    When I click "Notify"
    Then a notification said "Saved"
    When I click "Notify here"
    Then a notification said "3 notes"
    And I see "Told"
    When I click "Open a page that notifies"
    Then a notification said "Good morning"
