language: javascript
check: npm test
node_modules: true
probe: |
  printf "import * as c from './clock';\ntest('probe', () => { expect(%s).toBe(true); });\n" "$TRUTH" > src/probe.test.ts
  node_modules/.bin/vitest run --globals src/probe.test.ts
files:
  .gitignore: |
    node_modules/
  package.json: |
    {
      "name": "clock",
      "version": "3.1.0",
      "type": "module",
      "scripts": {
        "test": "npm run test:unit",
        "test:unit": "vitest run"
      },
      "devDependencies": {
        "vitest": "*"
      }
    }
  src/clock.ts: |
    export function format(seconds: number): string {
      return `${Math.floor(seconds / 60)}:${seconds % 60}`;
    }

    export function hours(seconds: number): number {
      return seconds / 3600;
    }

    export function twelveHour(hour: number): string {
      return `${hour % 12}${hour < 12 ? 'am' : 'pm'}`;
    }
  src/clock.spec.ts: |
    import { describe, expect, test } from 'vitest';
    import { format, hours, twelveHour } from './clock';

    describe('format', () => {
      test.each([
        [75, '1:15'],
        [659, '10:59'],
      ])('%i seconds', (seconds, text) => {
        expect(format(seconds)).toBe(text);
      });
    });

    test('converts to hours', () => {
      expect(hours(1000)).toBeCloseTo(0.2778, 4);
    });

    test('names the afternoon', () => {
      expect(twelveHour(15)).toBe('3pm');
    });
jobs:
  pad:
    task: format() must pad the seconds to two digits.
    truth: c.format(61) === '1:01' && c.format(120) === '2:00'
    test: [{edit: src/clock.spec.ts, old: "    [659,", new: "    [185, '3:05'],\n    [659,"}]
    attempt: [{edit: src/clock.ts, old: "${seconds % 60}", new: "${String(seconds % 60).padStart(2)}"}]
    fix: [{edit: src/clock.ts, old: "${seconds % 60}", new: "${String(seconds % 60).padStart(2, '0')}"}]
  noon:
    task: twelveHour() calls noon and midnight zero o'clock. Both are twelve.
    truth: c.twelveHour(0) === '12am' && c.twelveHour(12) === '12pm'
    test:
      - append: src/clock.spec.ts
        text: |

          test('names noon and midnight', () => {
            expect(twelveHour(12)).toBe('12pm');
            expect(twelveHour(0)).toBe('12am');
          });
    attempt: [{edit: src/clock.ts, old: "hour % 12", new: "hour > 12 ? hour - 12 : hour"}]
    fix: [{edit: src/clock.ts, old: "hour % 12", new: "hour % 12 || 12"}]
