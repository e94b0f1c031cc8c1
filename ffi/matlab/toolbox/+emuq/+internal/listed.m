function text = listed(names)
    % LISTED  Names for a line of text, without the middle of a long list.
    if numel(names) > 12
        names = [names(1:3), {'...'}, names(end)];
    end
    text = strjoin(names, ', ');
end
