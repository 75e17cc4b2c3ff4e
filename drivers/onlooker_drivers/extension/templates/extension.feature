Feature: The extension loads
  `onlooker steps` lists the sentences that you can use.

  Scenario: The page is still there after a click on the toolbar button
    An extension that does not load, or an uncaught error in it, fails this too.

    Given the page "first.html" is open
    When I click the extension's toolbar button
    Then I see "A first page"
