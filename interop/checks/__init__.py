"""What the tests share: tables to try, and checks that trust no engine under test."""
