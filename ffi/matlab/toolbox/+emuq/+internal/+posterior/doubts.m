function sentences = doubts(predictions, rows)
    % DOUBTS  What is said of the first few of these rows of a calibration's predictions.
    rows = find(rows, 6);
    sentences = strcat(predictions.name(rows), {': '}, predictions.message(rows));
    sentences = sentences(:);
end
