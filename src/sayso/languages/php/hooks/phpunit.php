<?php
// Every PHP process of a check runs this first. It has PHPUnit write JUnit XML, and run the chosen tests.

(static function () {
    $folder = dirname(__DIR__);
    $arguments = $_SERVER['argv'] ?? [''];
    $isPhpunit = preg_match('/^phpunit(-[\d.]+)?(\.phar)?$/', basename($arguments[0]));
    if (!$isPhpunit || getenv('SAYSO_INSIDE_RUNNER') === $folder) {
        return;
    }
    putenv("SAYSO_INSIDE_RUNNER=$folder");

    $added = [];
    if (!preg_grep('/^--log-junit/', $arguments)) {
        $added = ['--log-junit', "$folder/reports/phpunit/" . uniqid('', true) . '.xml'];
    }
    $only = json_decode(file_get_contents("$folder/plan.json"), true)['only'];
    $names = array_column($only ?? [], 'name');
    if ($names && !in_array('', $names, true) && !preg_grep('/^--filter/', $arguments)) {
        $methods = array_map('preg_quote', preg_replace('/.*::/', '', $names));
        array_push($added, '--filter', '/::(' . implode('|', $methods) . ')\b/');
    }
    array_splice($_SERVER['argv'], 1, 0, $added);
})();
