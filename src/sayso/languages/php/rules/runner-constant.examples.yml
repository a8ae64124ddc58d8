id: runner-constant
invalid:
  - |
    <?php $fast = defined('PHPUNIT_COMPOSER_INSTALL');
valid:
  - |
    <?php $fast = defined('APP_FAST');
