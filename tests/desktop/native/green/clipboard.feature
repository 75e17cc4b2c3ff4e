Feature: Each scenario has a clipboard of its own

  Background:
    Given the desktop app is open
    Then the clipboard holds ""

  Scenario: From the main process
    When I click "Copy"
    Then the clipboard holds "ABC-123"
    When I click "Code"
    And I press "Ctrl+V"
    Then the "Code" field holds "ABC-123"
    When I click "Copy a lot"
    Then the clipboard holds "Much text"

  Scenario: From a page, by keys and by a menu's roles
    When I click "Copy here"
    Then the clipboard holds "From the page"
    When I select the text "Shopping"
    And I press "Ctrl+C"
    Then the clipboard holds "Shopping"
    When I type "café" into "Code"
    And I choose "Select All" from the application menu
    And I right-click "Code"
    And I choose "Select All" from the context menu
    And I choose "Edit > Copy" from the application menu
    Then the clipboard holds "café"
