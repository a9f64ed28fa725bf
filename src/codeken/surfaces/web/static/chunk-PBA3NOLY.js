import{L as r}from"./chunk-ZICLZNFD.js";function e({children:n}){return r("pre",{class:"printed scrolls",tabIndex:0,children:n})}export{e as a};
