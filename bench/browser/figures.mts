export const median = (times: number[]): number => Math.round(times.sort((a, b) => a - b)[times.length >> 1] ?? NaN);

export function report(figures: object): void {
  console.log(JSON.stringify(figures));
}
