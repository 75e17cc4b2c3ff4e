Feature: Windows of the desktop app

  Background:
    Given the desktop app is open

  Scenario: The splash screen gives way to the main window
    Then the "Notes" window is open
    And the "Starting Notes" window is closed

  Scenario: About opens in a window of its own
    When I click "About" in the sidebar
    Then the "About Notes" window is open
    And I see "Version 1.0.0" in the "About Notes" window
    When I close the "About Notes" window
    Then the "About Notes" window is closed
