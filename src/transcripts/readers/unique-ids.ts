/** Numbers the repeats of an id within one session, so that no message replaces another. */
export function uniqueIds(): (id: string) => string {
  const uses = new Map<string, number>();
  return (id) => {
    let unique = id;
    for (let count = uses.get(id); count !== undefined && uses.has(unique); ) {
      uses.set(id, ++count);
      unique = `${id}#${count}`;
    }
    uses.set(unique, 1);
    return unique;
  };
}
