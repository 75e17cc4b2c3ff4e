Feature: A faulty web app

  Scenario: An error status
    Fails with: with status 500
    Fails with: KeyError: 'template'
    Given the web app is open at "/error"

  Scenario: A missing page
    Fails with: /nowhere with status 404
    Given the web app is open at "/nowhere"

  Scenario: A blank page
    Fails with: blank
    Given the web app is open at "/blank.html"
    Then I do not see "Something went wrong"

  Scenario: No new tab
    Fails with: the other tabs are: none
    Given the web app is open
    Then another tab is open at "about.html"

  Scenario: No such tab
    Fails with: No tab is titled "About". Open now: "Shop"
    Given the web app is open
    Then I see "Since 1999" in the "About" tab
