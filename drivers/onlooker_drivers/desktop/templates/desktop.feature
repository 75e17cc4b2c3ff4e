Feature: The app starts
  `onlooker steps` lists the sentences that you can use.

  Scenario: The first window is drawn without an error
    A blank window, a crash, a hang, an error box or an uncaught error fails this too.

    Given the desktop app is open
    Then I do not see "Something went wrong"
