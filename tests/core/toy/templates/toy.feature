Feature: A toy
  Scenario: It speaks
    Then the toy says "hello"
