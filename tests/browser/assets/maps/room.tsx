<tileset tilewidth="40" tileheight="40"><image source="../green square.png"/></tileset>
