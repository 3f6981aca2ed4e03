// Limits the wait for a promise.

/** Settles as the work does, or as `onLate` does if the time runs out first. */
export async function within<T>(
  milliseconds: number,
  work: Promise<T>,
  onLate: () => T,
): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((resolve) => (timer = setTimeout(resolve, milliseconds)));
  try {
    return await Promise.race([work, late.then(onLate)]);
  } finally {
    clearTimeout(timer);
  }
}
