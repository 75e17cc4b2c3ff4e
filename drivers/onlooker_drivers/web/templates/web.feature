Feature: The web app opens
  `onlooker steps` lists the sentences that you can use.

  Scenario: The first page is drawn without an error
    A blank page, an error status or an uncaught error fails this too.

    Given the web app is open
    Then I do not see "Something went wrong"
