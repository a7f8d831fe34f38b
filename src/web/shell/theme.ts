import { createTheme, type MantineColorsTuple } from '@mantine/core';

const shades = (list: string): MantineColorsTuple => list.split(' ') as unknown as MantineColorsTuple;

export const theme = createTheme({
  colors: {
    thread: shades('#ecf5f7 #d7e9ee #b0d3dc #8cc4d3 #62a6b9 #428ca1 #2d7489 #1f5f73 #194d5d #133b48'),
    gray: shades('#f8f6f1 #f1eee7 #e7e3da #dcd7cc #cdc7ba #8b8579 #6b665c #514d45 #38352f #24221e'),
    dark: shades('#e4e2dc #bfbdb7 #9c9b96 #7c7d7b #3b3f42 #303437 #24282a #1b1e20 #16181a #101213'),
  },
  primaryColor: 'thread',
  primaryShade: { light: 7, dark: 6 },
  black: '#24221e',
  fontFamily: '-apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, Helvetica, Arial, sans-serif',
  headings: { fontFamily: 'var(--serif)', fontWeight: '500' },
  defaultRadius: 6,
  cursorType: 'pointer',
  respectReducedMotion: true,
  components: {
    Button: { defaultProps: { fw: 500 } },
    // The page itself never scrolls, and the lock would need an inline style element.
    Modal: { defaultProps: { lockScroll: false, size: 'lg', closeButtonProps: { 'aria-label': 'Close' } } },
    Drawer: { defaultProps: { lockScroll: false, closeButtonProps: { 'aria-label': 'Close' } } },
    Select: { defaultProps: { withScrollArea: false, checkIconPosition: 'right' } },
    Autocomplete: { defaultProps: { withScrollArea: false } },
  },
});
