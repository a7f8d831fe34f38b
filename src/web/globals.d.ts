declare module '*.css';

/** The client passes it, and the DOM's types lack it. */
interface RequestInit {
  duplex?: 'half';
}
